"""What the legs are doing, by whatever senses them: their joints, their feet and their loads."""
