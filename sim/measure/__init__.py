"""Measures the tests themselves: what they cover, and which planted faults they notice."""
