//! The vectors agree with those of sentence-transformers. `fixtures/make.py` recorded them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diglot_crawl::hub::{Hub, Model};
use diglot_encoder::{Error, Source, TokenTable, Transformer};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn json<T: serde::de::DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&fs::read(fixture(&format!("{name}.json"))).unwrap()).unwrap()
}

fn open(source: &dyn Source) -> Result<Transformer, Error> {
    Transformer::open(source, Arc::new(TokenTable::open(source)?))
}

fn assert_agrees(source: &dyn Source, reference: &str) {
    let (texts, expected): (Vec<String>, Vec<Vec<f32>>) = (json("texts"), json(reference));
    // Enough for several batches.
    let texts = texts.iter().map(String::as_str).collect::<Vec<_>>().repeat(3);
    let vectors = open(source).unwrap().encode(&texts).unwrap();
    assert_eq!(vectors.len(), texts.len());
    for ((vector, expected), text) in vectors.iter().zip(expected.iter().cycle()).zip(texts) {
        assert_eq!(vector.len(), expected.len());
        for (value, expected) in vector.iter().zip(expected) {
            assert!((value - expected).abs() < 1e-4, "{reference}, {text:?}: {value} {expected}");
        }
    }
}

#[test]
fn bert_with_cls_pooling_a_dense_layer_and_normalisation() {
    assert_agrees(&fixture("bert"), "bert");
}

#[test]
fn xlm_roberta_in_f16_with_max_pooling() {
    assert_agrees(&fixture("xlm-roberta"), "xlm-roberta");
}

#[test]
fn distilbert_in_bf16_with_mean_pooling() {
    assert_agrees(&fixture("distilbert"), "distilbert");
}

#[test]
#[ignore = "needs the model hub, and downloads 480 MB"]
fn minilm_from_the_hub() {
    struct Remote(Model);
    impl Source for Remote {
        fn find(&self, file: &str) -> Result<Option<PathBuf>, Error> {
            Ok(self.0.file(file, &mut |_| ()).unwrap())
        }
    }
    let name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
    assert_agrees(&Remote(Hub::from_env().model(name).unwrap()), "minilm");
}

#[test]
fn the_table_sums_unit_vectors_and_weighs_rare_tokens_more() {
    let table = TokenTable::open(&fixture("bert")).unwrap();
    let vectors = table.encode(&["a", "b", "a b", "a", ""]).unwrap();
    let length = |text: usize| vectors[text].iter().map(|value| value * value).sum::<f32>().sqrt();
    assert!((length(0) - 2f32.ln()).abs() < 1e-5 && (length(1) - 3f32.ln()).abs() < 1e-5);
    let sum: Vec<f32> = vectors[0].iter().zip(&vectors[1]).map(|(a, b)| a + b).collect();
    assert_eq!(vectors[2], sum);
    assert_eq!(vectors[4], [0.0; 8]);
}

#[test]
fn a_bad_model_is_an_error_that_names_the_file() {
    /// The BERT fixture with one file replaced.
    struct Edited(&'static str, PathBuf);
    impl Source for Edited {
        fn find(&self, file: &str) -> Result<Option<PathBuf>, Error> {
            if file == self.0 { Ok(Some(self.1.clone())) } else { fixture("bert").find(file) }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    for (file, old, new, message) in [
        ("config.json", "\"bert\"", "\"mpnet\"", "config.json: the model type mpnet"),
        ("config.json", "heads\": 2", "heads\": 0", "config.json: a width of 8 with 0 heads"),
        ("config.json", "layers\": 2", "layers\": 3", "layer.2.attention.self.query.weight is"),
        ("tokenizer.json", "{", "[", "tokenizer.json: "),
        ("modules.json", ".Dense", ".LSTM", "modules.json: the module LSTM"),
        ("2_Dense/config.json", "Tanh", "Mish", "2_Dense/config.json: torch.nn"),
        ("2_Dense/config.json", ": 6", ": 7", "model.safetensors: linear.weight has shape"),
    ] {
        let text = fs::read_to_string(fixture("bert").join(file)).unwrap();
        let edited = Edited(file, folder.path().join("edited"));
        fs::write(&edited.1, text.replace(old, new)).unwrap();
        let error = open(&edited).err().expect(message).to_string();
        assert!(error.contains(message), "{error}");
    }
}
