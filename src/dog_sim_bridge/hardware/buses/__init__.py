"""Serial buses of smart servos, through their makers' SDKs."""
