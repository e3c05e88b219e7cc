# Known findings. Only others fail `trueup review`. Delete an entry to have it count again.
version: 1
accepted:
  - target: home
    rule: presence
    element: img
    values: present, want absent
    reason: Known before we adopted trueup
  - target: home
    rule: color
    element: p
    values: '#dc143c, want #008080'
    reason: Known before we adopted trueup
  - target: home
    rule: broken-image
    element: img
    reason: Known before we adopted trueup
