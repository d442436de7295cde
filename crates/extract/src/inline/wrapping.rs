//! Line breaks in the source of Chinese and Japanese, which stand for no space.

use diglot_core::is_unspaced;

/// The characters on each side of a break that show the writer's habit.
const NEARBY: usize = 80;

/// Chinese and Japanese. In Thai and its neighbours a space means something.
pub fn is_east_asian(c: char) -> bool {
    c >= '\u{2e80}' && is_unspaced(c)
}

/// Whether `next` goes on from `line` with no space.
pub fn runs_together(line: &str, next: &str) -> bool {
    let (Some(last), Some(first)) = (line.chars().next_back(), next.chars().next()) else {
        return false;
    };
    let (asian, other) = match (is_east_asian(last), is_east_asian(first)) {
        (false, false) => return false,
        (true, true) => return true,
        (true, false) => (last, first),
        (false, true) => (first, last),
    };
    if !asian.is_alphanumeric() || "“”‘’…—".contains(other) {
        return true;
    }
    // Some writers set Latin words and figures off with spaces, and wrap their lines at those.
    other.is_ascii_alphanumeric() && !sets_off(line.chars().rev()) && !sets_off(next.chars())
}

fn sets_off(text: impl Iterator<Item = char>) -> bool {
    let text: Vec<char> = text.take(NEARBY).collect();
    text.windows(3).any(|three| {
        three[1] == ' '
            && is_east_asian(three[0]) != is_east_asian(three[2])
            && three[2] != ' '
            && three[0] != ' '
    })
}
