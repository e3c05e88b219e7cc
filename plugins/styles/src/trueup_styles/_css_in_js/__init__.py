"""styled-components, Emotion, and the `sx` and theme of MUI."""
