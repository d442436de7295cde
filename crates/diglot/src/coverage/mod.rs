//! The size of a site, and how much of it each crawl holds.
