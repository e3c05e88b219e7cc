"""Says what a change did to an app's pages: what looks different, and what broke."""
