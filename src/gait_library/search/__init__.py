"""The footstep search, and the rules that every plan keeps."""
