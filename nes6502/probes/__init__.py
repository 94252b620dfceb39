"""Looking into a running machine: traps, samples, traces and reels."""
