"""Training and scoring the recogniser of IR library pages."""
