"""What the hardware driver does between a physical robot and the gate, without I/O."""
