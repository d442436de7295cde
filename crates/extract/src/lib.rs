//! A capture becomes a document: decoded, parsed and labelled by language.
