//! Files of little-endian `f64`, as NumPy's `tofile` writes them. `benches/rust_peers` uses this too.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

/// Never holds the bytes beside the values, which would double the peak memory.
pub fn read(path: &Path) -> io::Result<Vec<f64>> {
    let mut values = vec![0.0; fs::metadata(path)?.len() as usize / 8];
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), [0; 8]);
    for value in &mut values {
        file.read_exact(&mut bytes)?;
        *value = f64::from_le_bytes(bytes);
    }
    Ok(values)
}

pub fn write(path: &Path, values: &[f64]) -> io::Result<()> {
    fs::write(path, values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}
