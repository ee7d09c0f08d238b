//! Runs the example, which asserts that its fold scores equal a loop over linfa alone.

#[test]
fn the_example_matches_a_hand_written_loop() {
    assert!(std::process::Command::new(env!("CARGO_BIN_EXE_foldwise-linfa-example")).status().unwrap().success());
}
