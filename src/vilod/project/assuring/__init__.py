"""“Label the rest”, and the audit."""
