//! Canonical addresses, sites and language markers.
