//! Tests through the real binary. They are one crate, a module a topic, so that they link once.

mod accounts;
mod addresses;
mod aligning;
mod archives;
mod boilerplate;
mod commands;
mod coverage;
mod crawl;
mod discover;
mod encoder;
mod example;
mod filters;
mod fingerprint;
mod inputs;
mod inspect;
mod mishaps;
mod output;
mod pages;
mod pdf;
mod recall;
mod reruns;
mod scoring;
mod sentences;
mod server;
mod support;
mod translator;
