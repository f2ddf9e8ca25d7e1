//! A sentence for each step.
