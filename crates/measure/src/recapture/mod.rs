//! The size of a closed population, from several attempts to capture it.
