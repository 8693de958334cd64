"""From a URDF to tuned settings and a basis."""
