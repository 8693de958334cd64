"""What every drawing shares: colours, and terrain as triangles."""
