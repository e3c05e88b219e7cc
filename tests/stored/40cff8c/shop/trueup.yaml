version: 1
allow: ["*.css"]
targets:
  - { name: home, route: /, viewport_width: 320, design_ref: "https://www.figma.com/design/AbC123xyz/Shop?node-id=1-101&t=x1" }
