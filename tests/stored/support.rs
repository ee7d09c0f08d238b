//! What every stored type is held to.

use std::fmt::Debug;
use std::path::Path;

use foldwise::ndarray::Array2;
use foldwise::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::{Noise, assert_close};

pub type Table<Y> = Dataset<Array2<f64>, Y>;

pub trait Storable: Serialize + DeserializeOwned + Debug {}
impl<T: Serialize + DeserializeOwned + Debug> Storable for T {}

/// Positive, with all 53 bits in use.
pub fn features(seed: u64, rows: usize) -> Array2<f64> {
    let mut noise = Noise(seed);
    Array2::from_shape_fn((rows, 3), |(_, column)| 0.1 + noise.uniform() * (1 + 4 * column) as f64)
}

fn table<Y>(target: impl Fn(f64) -> Y) -> Table<Y> {
    let x = features(1, 12);
    let y: Vec<Y> = x.rows().into_iter().map(|row| target(3.0 * row[0] + row[1] * row[2] / 9.0)).collect();
    let data = Dataset::new(x, y).and_then(|data| data.with_column_names(["a", "b", "c"]));
    data.and_then(|data| data.with_weights((0..12).map(|row| 1.0 + f64::from(row % 3) / 3.0))).unwrap()
}

pub fn quantities() -> Table<f64> {
    table(|y| y)
}

pub fn classes(count: u8) -> Table<u8> {
    table(|y| y as u8 % count)
}

pub fn regression<M: Model<Array2<f64>, f64>>(model: &M) -> Result<Vec<f64>> {
    Ok(model.predict(&features(2, 5))?.to_vec())
}

pub fn classification<M: Model<Array2<f64>, u8>>(model: &M) -> Result<Vec<f64>> {
    let (labels, probabilities) = (model.predict(&features(2, 5))?, model.predict_proba(&features(2, 5))?);
    Ok(labels.iter().map(|&label| f64::from(label)).chain(probabilities.values().iter().copied()).collect())
}

pub fn reloaded<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[derive(Serialize, Deserialize)]
struct Fixture {
    stored: Value,
    outputs: Vec<f64>,
}

impl Fixture {
    /// The file of this name. It is written only on request, and never replaced.
    fn read_or_add(self, name: &str) -> Self {
        let path = format!("tests/data/stored/{name}.json");
        if std::env::var_os("ADD_FIXTURES").is_some() && !Path::new(&path).exists() {
            std::fs::write(&path, serde_json::to_string(&self).unwrap() + "\n").unwrap();
        }
        serde_json::from_slice(&std::fs::read(&path).expect(&path)).unwrap()
    }
}

/// The value comes back bit for bit, its fixture gives the outputs that it gave when it was
/// written, and no damage to it causes a panic or an output that is not finite.
#[track_caller]
pub fn assert_stored<T: Storable>(name: &str, value: &T, outputs: impl Fn(&T) -> Result<Vec<f64>>) -> Saved<T> {
    let (expected, loaded) = (outputs(value).unwrap(), reloaded::<T>(value));
    assert_eq!(format!("{loaded:?}"), format!("{value:?}"));
    assert_eq!(format!("{:?}", outputs(&loaded).unwrap()), format!("{expected:?}"));

    let stored = serde_json::to_value(value).unwrap();
    let fixture = Fixture { stored: stored.clone(), outputs: expected }.read_or_add(name);
    crate::binary::assert_stored(name, value, &T::deserialize(&fixture.stored).unwrap());
    // Processors differ in `exp` and in fused multiplication.
    assert_close(&outputs(&T::deserialize(&fixture.stored).unwrap()).unwrap(), &fixture.outputs, 1e-12);

    for_each_damage(&stored, "", &stored, &mut |damaged| {
        if let Ok(Ok(outputs)) = T::deserialize(damaged).map(|loaded| outputs(&loaded)) {
            assert!(outputs.iter().all(|output| output.is_finite()), "{damaged} gives {outputs:?}");
        }
    });
    Saved { stored, load: |stored| T::deserialize(stored) }
}

/// Visits the whole with one change to the part at `pointer`, or below it.
fn for_each_damage(whole: &Value, pointer: &str, part: &Value, visit: &mut dyn FnMut(&Value)) {
    let mut below =
        |key: &dyn std::fmt::Display, part| for_each_damage(whole, &format!("{pointer}/{key}"), part, visit);
    let changes = match part {
        Value::Object(fields) => return fields.iter().for_each(|(key, part)| below(key, part)),
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().take(3).for_each(|(index, part)| below(&index, part));
            let (longer, reversed) = ([&items[..], &items[..1]].concat(), items.iter().rev().collect::<Vec<_>>());
            vec![json!([]), json!(items[1..]), json!(longer), json!(reversed)]
        }
        Value::Number(number) => match number.as_u64() {
            Some(count) => vec![json!(0), json!(count + 1), json!(u64::MAX)],
            None => vec![json!(0.0), json!(-1e308), json!(1e308)],
        },
        Value::Bool(flag) => vec![json!(!flag)],
        _ => vec![Value::Null],
    };
    changes.into_iter().for_each(|change| visit(&changed(whole, pointer, change)));
}

fn changed(whole: &Value, pointer: &str, change: Value) -> Value {
    let mut whole = whole.clone();
    *whole.pointer_mut(pointer).expect(pointer) = change;
    whole
}

pub struct Saved<T> {
    stored: Value,
    load: fn(&Value) -> serde_json::Result<T>,
}

impl<T: Debug> Saved<T> {
    /// With this field replaced, loading fails with these words.
    #[track_caller]
    pub fn refuses(self, field: &str, change: Value, words: &str) -> Self {
        let version = self.stored.as_object().unwrap().keys().next().unwrap();
        let error =
            (self.load)(&changed(&self.stored, &format!("/{version}/{field}"), change)).unwrap_err().to_string();
        assert!(error.contains(words), "{words:?} is not in: {error}");
        self
    }
}
