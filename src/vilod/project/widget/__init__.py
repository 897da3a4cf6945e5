"""The captcha-style widget, by which other sites put a campaign's questions to their visitors."""
