//! Findings, fixes and broken limits.
