use fastrand::Rng;

use super::*;
use crate::Adam;

const SHAPE: Shape = Shape { inputs: 5, dense: 4, layers: 2, units: 3, skip: true };

fn dense_rows(rng: &mut Rng, items: usize, inputs: usize) -> Vec<f32> {
    (0..items * inputs).map(|_| 2.0 * rng.f32() - 1.0).collect()
}

fn sequence(rows: &[f32], inputs: usize, label: impl Fn(usize) -> bool) -> Sequence {
    let mut sequence = Sequence::default();
    for (item, row) in rows.chunks(inputs).enumerate() {
        sequence.push(
            (0..).zip(row.iter().copied()),
            f32::from(label(item)),
            1.0 + (item % 2) as f32,
        );
    }
    sequence
}

#[test]
fn the_published_network_has_its_published_size() {
    let shape = Shape { inputs: 1052, dense: 256, layers: 2, units: 256, skip: false };
    assert_eq!((shape.size(), shape.tensors().pop().unwrap().range.end), (2_895_617, 2_895_617));
}

#[test]
fn every_gradient_matches_finite_differences() {
    let mut rng = Rng::with_seed(1);
    let sequences = [2, 5, 0, 3]
        .map(|items| sequence(&dense_rows(&mut rng, items, 5), 5, |item| item % 3 == 0));
    for skip in [false, true] {
        let mut tagger = Tagger::new(Shape { skip, ..SHAPE }, 7);
        tagger.weights.iter_mut().for_each(|weight| *weight = 1.5 * *weight + 0.1 * rng.f32());
        let (_, gradient) = tagger.gradient(&sequences.each_ref(), 0.3, 9);
        for Tensor { name, range, .. } in tagger.shape.tensors() {
            assert!(
                gradient[range.clone()].iter().any(|slope| slope.abs() > 5e-4),
                "{name} has no gradient"
            );
            for k in range {
                let loss = |step: f32| {
                    let mut moved = tagger.clone();
                    moved.weights[k] += step;
                    moved.gradient(&sequences.each_ref(), 0.3, 9).0
                };
                let slope = (loss(2e-3) - loss(-2e-3)) / 4e-3;
                assert!(
                    (slope - gradient[k]).abs() < 1e-4 + 0.01 * slope.abs(),
                    "{name}: {slope} and {}",
                    gradient[k]
                );
            }
        }
    }
}

#[test]
fn a_batch_one_sequence_and_portable_inference_agree() {
    let shape = Shape { inputs: 9, dense: 40, units: 12, ..SHAPE };
    let (tagger, mut rng) = (Tagger::new(shape, 3), Rng::with_seed(2));
    let rows = [4, 30, 1].map(|items| dense_rows(&mut rng, items, 9));
    let sequences = rows.each_ref().map(|rows| sequence(rows, 9, |_| false));
    for ((rows, sequence), together) in
        rows.iter().zip(&sequences).zip(tagger.predict(&sequences.each_ref()))
    {
        let portable = tagger.log_odds(rows).into_iter().map(|odds| 1.0 / (1.0 + (-odds).exp()));
        for ((a, b), c) in together.iter().zip(&tagger.predict(&[sequence])[0]).zip(portable) {
            assert!((a - b).abs() < 1e-5 && (a - c).abs() < 1e-3, "{a} {b} {c}");
        }
    }
}

#[test]
fn it_learns_what_only_the_next_item_shows() {
    let rows = dense_rows(&mut Rng::with_seed(4), 200, 1);
    let sequence = sequence(&rows, 1, |item| rows.get(item + 1).is_some_and(|&next| next > 0.0));
    let mut tagger =
        Tagger::new(Shape { inputs: 1, dense: 8, layers: 1, units: 8, skip: false }, 5);
    let mut adam = Adam::new(tagger.weights.len());
    for _ in 0..150 {
        let (_, gradient) = tagger.gradient(&[&sequence], 0.0, 0);
        adam.step(&mut tagger.weights, &gradient, 0.02);
    }
    let predicted = &tagger.predict(&[&sequence])[0];
    assert!(
        predicted
            .iter()
            .zip(&sequence.labels)
            .filter(|(p, label)| (*p - *label).abs() < 0.5)
            .count()
            > 190
    );
}
