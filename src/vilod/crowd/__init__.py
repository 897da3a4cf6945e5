"""From volunteers' votes to verdicts. Arrays in, arrays out."""
