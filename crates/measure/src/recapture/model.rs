//! The twelve models.

use std::fmt;

use super::MAX_TEAMS;

/// What a page's chance of being found depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Nothing.
    M0,
    /// The team.
    Mt,
    /// The page.
    Mh(Heterogeneity),
    /// The team and the page.
    Mth(Heterogeneity),
    /// Whether an earlier team found the page.
    Mb,
    /// The same, with the first team's finds set apart as the easy ones.
    Mbh,
}

/// How pages differ in their chance of being found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heterogeneity {
    /// In any way at all, which gives only a lower bound.
    Chao,
    /// The log odds follow a Poisson distribution.
    Poisson,
    /// The log odds follow a normal distribution.
    Darroch,
    /// The log odds follow a negative gamma distribution.
    Gamma,
}

impl Heterogeneity {
    const ALL: [Self; 4] = [Self::Chao, Self::Poisson, Self::Darroch, Self::Gamma];

    /// The term ψ, as a function of how many teams found a page. Chao's has several terms instead.
    pub(super) fn psi(self) -> Option<fn(f64) -> f64> {
        match self {
            Self::Chao => None,
            Self::Poisson => Some(|k| k.exp2() - 1.0),
            Self::Darroch => Some(|k| k * k / 2.0),
            Self::Gamma => Some(|k| (3.5 / (3.5 + k)).ln()),
        }
    }
}

impl Model {
    /// The models that can be fitted to this many teams, in Rcapture's order.
    pub fn all(teams: usize) -> Vec<Self> {
        let (mh, mth) = (Heterogeneity::ALL.map(Self::Mh), Heterogeneity::ALL.map(Self::Mth));
        match teams {
            0 | 1 => Vec::new(),
            2 => vec![Self::M0, Self::Mt, Self::Mb],
            3..=MAX_TEAMS => {
                [&[Self::M0, Self::Mt][..], &mh, &mth, &[Self::Mb, Self::Mbh]].concat()
            }
            _ => [&[Self::M0][..], &mh].concat(),
        }
    }

    /// The model that assumes least, of those that this many teams allow.
    pub fn safest(teams: usize) -> Self {
        match teams {
            ..=2 => Self::Mt,
            3..=MAX_TEAMS => Self::Mth(Heterogeneity::Chao),
            _ => Self::Mh(Heterogeneity::Chao),
        }
    }

    pub(super) fn heterogeneity(self) -> Option<Heterogeneity> {
        match self {
            Self::Mh(form) | Self::Mth(form) => Some(form),
            _ => None,
        }
    }

    pub(super) fn is_behavioural(self) -> bool {
        matches!(self, Self::Mb | Self::Mbh)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::M0 => "M0",
            Self::Mt => "Mt",
            Self::Mh(_) => "Mh",
            Self::Mth(_) => "Mth",
            Self::Mb => "Mb",
            Self::Mbh => "Mbh",
        })?;
        f.write_str(match self.heterogeneity() {
            None => "",
            Some(Heterogeneity::Chao) => " Chao",
            Some(Heterogeneity::Poisson) => " Poisson2",
            Some(Heterogeneity::Darroch) => " Darroch",
            Some(Heterogeneity::Gamma) => " Gamma3.5",
        })
    }
}
