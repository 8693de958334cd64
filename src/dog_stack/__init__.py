"""The parts put together: supervisor, headless runs and a new robot's set-up."""
