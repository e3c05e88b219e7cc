"""Takes a change apart, so that one refused line costs no more than itself."""
