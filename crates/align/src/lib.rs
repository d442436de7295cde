//! Lexicons, page pairs and sentence pairs, learned from the site itself.
