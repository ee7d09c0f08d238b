//! The same values in a format that has no names, and that can hold NaN.

use std::path::Path;

use serde_json::Value;

use crate::support::Storable;

/// The numbers with bits to the end, which cannot be mistaken for other bytes.
fn long_numbers(stored: &Value) -> Vec<f64> {
    match stored {
        Value::Object(fields) => fields.values().flat_map(long_numbers).collect(),
        Value::Array(items) => items.iter().flat_map(long_numbers).collect(),
        number => Vec::from_iter(number.as_f64().filter(|value| number.is_f64() && value.to_bits() & 0xff != 0)),
    }
}

/// The value comes back as it was, but not with a number that is not finite. Its binary fixture
/// holds what its JSON fixture does.
pub fn assert_stored<T: Storable>(name: &str, value: &T, fixture: &T) {
    let bytes = postcard::to_allocvec(value).unwrap();
    assert_eq!(format!("{:?}", postcard::from_bytes::<T>(&bytes).unwrap()), format!("{value:?}"));

    for number in long_numbers(&serde_json::json!(value)) {
        let places = bytes.windows(8).enumerate().filter(|(_, window)| *window == number.to_le_bytes());
        for ((place, _), bad) in places.flat_map(|place| [(place, f64::NAN), (place, f64::INFINITY)]) {
            let damaged = [&bytes[..place], &bad.to_le_bytes(), &bytes[place + 8..]].concat();
            // Minkowski's p may be infinite, but the tests give it a short value.
            assert!(postcard::from_bytes::<T>(&damaged).is_err(), "{name} loads with {bad} for {number}");
        }
    }

    let path = format!("tests/data/stored/{name}.postcard");
    if std::env::var_os("ADD_FIXTURES").is_some() && !Path::new(&path).exists() {
        std::fs::write(&path, postcard::to_allocvec(fixture).unwrap()).unwrap();
    }
    let loaded: T = postcard::from_bytes(&std::fs::read(&path).expect(&path)).unwrap();
    assert_eq!(serde_json::json!(loaded), serde_json::json!(fixture));
}
