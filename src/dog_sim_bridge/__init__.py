"""Plants (PyBullet, MuJoCo, hardware) and the safety gate in front of them."""
