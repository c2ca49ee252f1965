//! A cap holds for the whole process, so this program has only one test.

use ssmt_base::memory::{Allocator, Cap, is_short, release_files};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// A piece is just small enough for the system's allocator. Each one has its own byte.
const PIECE_BYTES: usize = 1_000_003;

fn grow(bytes: &mut Vec<u8>, pieces: usize) {
    (bytes.len() / PIECE_BYTES..pieces)
        .for_each(|piece| bytes.extend_from_slice(&vec![piece as u8; PIECE_BYTES]));
}

#[track_caller]
fn assert_holds(bytes: &[u8], pieces: usize) {
    assert_eq!(bytes.len(), pieces * PIECE_BYTES);
    assert!((0..).zip(bytes.chunks(PIECE_BYTES)).all(|(piece, bytes)| bytes == vec![piece; PIECE_BYTES]));
}

#[test]
fn a_vector_keeps_its_items_as_it_moves_between_memory_and_files() {
    let mut bytes = Vec::new();
    grow(&mut bytes, 2);
    let (cap, inner) = (Cap::new(200).unwrap(), Cap::new(1).unwrap());
    drop(inner);
    grow(&mut bytes, 8);
    assert!(Cap::bytes() == Some(200_000_000) && !is_short());

    // This is enough for the file to grow in place.
    grow(&mut bytes, 140);
    release_files();
    assert!(is_short() && Cap::check().is_ok());
    assert_holds(&bytes, 140);
    assert!(vec![0_u8; 30 * PIECE_BYTES].chunks(PIECE_BYTES).all(|zeros| zeros == vec![0; PIECE_BYTES]));

    let mut outliving = bytes[..30 * PIECE_BYTES].to_vec();
    bytes.truncate(3 * PIECE_BYTES);
    bytes.shrink_to_fit();
    assert_holds(&bytes, 3);
    drop(cap);
    grow(&mut outliving, 31);
    assert_holds(&outliving, 31);
    assert_eq!(Cap::bytes(), None);
}
