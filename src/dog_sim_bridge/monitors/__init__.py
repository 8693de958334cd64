"""What the gate concludes from the sensors: a fall, a failed servo, feet in the air."""
