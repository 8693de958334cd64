"""From a goal to steps under way: planning ahead, planning again, and learning from contacts."""
