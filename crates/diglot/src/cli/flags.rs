//! Flags that overrule a file of settings.
//!
//! They have no defaults of their own, or a flag that was not given would overrule the file too.

use std::fmt::Display;

/// A flag as parsed, which may not have been given.
pub trait Flag<T> {
    fn overrule(self, setting: &mut T);
}

impl<T> Flag<T> for Option<T> {
    fn overrule(self, setting: &mut T) {
        self.into_iter().for_each(|value| *setting = value);
    }
}

impl<T> Flag<Option<T>> for Option<T> {
    fn overrule(self, setting: &mut Option<T>) {
        *setting = self.or(setting.take());
    }
}

impl<T> Flag<Vec<T>> for Vec<T> {
    fn overrule(self, setting: &mut Vec<T>) {
        if !self.is_empty() {
            *setting = self;
        }
    }
}

impl Flag<bool> for bool {
    fn overrule(self, setting: &mut bool) {
        *setting |= self;
    }
}

/// Applies the named flags to the settings of the same names.
macro_rules! overrule {
    ($settings:expr, $flags:expr; $($name:ident),+) => {
        $($crate::cli::flags::Flag::overrule($flags.$name, &mut $settings.$name);)+
    };
}
pub(super) use overrule;

/// A flag's help, with the default of its setting.
pub fn usually(help: &str, default: impl Display) -> String {
    format!("{help} [default: {default}]")
}
