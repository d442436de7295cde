//! `diglot inspect`.
