//! Translators and encoders, as the aligner sees them.

/// Why a translator or an encoder failed.
pub type OutsideError = Box<dyn std::error::Error + Send + Sync>;

/// A machine translator between the two languages, in either direction.
pub trait Translator: Sync {
    /// A translation for each of the distinct `sentences`, in order; empty where it has none.
    fn translate(&self, sentences: &[&str]) -> Result<Vec<String>, OutsideError>;
}

/// A model that gives a text and its translation like vectors.
pub trait Encoder: Sync {
    /// A vector for each text, in order, all of one length. They need not be normalised.
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, OutsideError>;
}

/// Passes on a list that has an answer for each question.
pub fn one_each<T>(answers: Vec<T>, questions: usize, who: &str) -> Result<Vec<T>, OutsideError> {
    if answers.len() == questions {
        Ok(answers)
    } else {
        Err(format!("the {who} was given {questions} texts and returned {}", answers.len()).into())
    }
}
