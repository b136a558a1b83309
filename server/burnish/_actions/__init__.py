"""Fix, cover, refine and generate: each gets a change, and has it verified."""
