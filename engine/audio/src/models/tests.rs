use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use super::*;

const CONTENT: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const MODEL: Model = Model {
    name: "alphabet",
    about: "a test",
    repository: "owner/alphabet",
    revision: "0123",
    files: &[ModelFile {
        path: "onnx/letters.onnx",
        size: 26,
        sha256: "71c480df93d6ae2f1efad1447c66c9525e316218cf51fc8d9ed832f2daf18b73",
    }],
};

/// A loopback stand-in for the model hub.
struct Hub {
    url: String,
    /// The offset that each request asked for.
    asked: Arc<Mutex<Vec<usize>>>,
}

impl Hub {
    /// Hangs up after `per_connection` bytes.
    fn serve(content: &'static [u8], per_connection: usize, honours_ranges: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self {
            url: format!("http://{}/", listener.local_addr().unwrap()),
            asked: Arc::default(),
        };
        let asked = Arc::clone(&hub.asked);
        std::thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let lines = BufReader::new(&socket).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                assert_eq!(head[0], "GET /owner/alphabet/resolve/0123/onnx/letters.onnx HTTP/1.1");
                let range = head
                    .iter()
                    .find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-'));
                let from = range.map_or(0, |from| from.parse().unwrap());
                asked.lock().unwrap().push(from);
                let (status, body) = if from > 0 && honours_ranges {
                    (206, &content[from..])
                } else {
                    (200, content)
                };
                write!(socket, "HTTP/1.1 {status} OK\r\ncontent-length: {}\r\n\r\n", body.len()).unwrap();
                socket.write_all(&body[..body.len().min(per_connection)]).unwrap();
            }
        });
        hub
    }

    fn asked(&self) -> Vec<usize> {
        self.asked.lock().unwrap().clone()
    }
}

fn cache_with(name: &str, content: &[u8]) -> tempfile::TempDir {
    let cache = tempfile::tempdir().unwrap();
    fs::create_dir(cache.path().join(MODEL.name)).unwrap();
    fs::write(cache.path().join(MODEL.name).join(name), content).unwrap();
    cache
}

fn fetched(hub: &Hub, cache: &Path) -> Vec<u8> {
    fs::read(fetch_from(&hub.url, &MODEL, cache).unwrap().join("letters.onnx")).unwrap()
}

#[test]
fn a_broken_connection_is_resumed_and_a_later_start_asks_for_nothing() {
    let (hub, cache) = (Hub::serve(CONTENT, 10, true), tempfile::tempdir().unwrap());
    assert!(!is_present(&MODEL, cache.path()));
    assert_eq!(fetched(&hub, cache.path()), CONTENT);
    assert_eq!(fetched(&hub, cache.path()), CONTENT);
    assert_eq!(hub.asked(), [0, 10, 20]);
}

#[test]
fn what_an_earlier_run_left_is_used_only_if_it_is_right() {
    for (left, honours_ranges, asked) in [
        ("abcde", true, vec![5]),
        ("abcde", false, vec![5]),
        ("XXXXX", true, vec![5, 0]),
    ] {
        let (hub, cache) = (
            Hub::serve(CONTENT, 99, honours_ranges),
            cache_with("letters.onnx.part", left.as_bytes()),
        );
        assert_eq!(fetched(&hub, cache.path()), CONTENT);
        assert_eq!(hub.asked(), asked);
    }
}

#[test]
fn a_wrong_checksum_is_refused_and_nothing_of_it_is_kept() {
    let (hub, cache) = (
        Hub::serve(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ", 99, true),
        tempfile::tempdir().unwrap(),
    );
    let error = fetch_from(&hub.url, &MODEL, cache.path()).unwrap_err().to_string();
    assert!(
        error.contains("wrong checksum") && error.contains("sayso models alphabet"),
        "{error}"
    );
    assert_eq!(
        fs::read_dir(cache.path().join(MODEL.name)).unwrap().count(),
        1,
        "only the lock stays"
    );
}

#[test]
fn a_damaged_file_is_fetched_again_or_named_as_damaged() {
    let cache = cache_with("letters.onnx", b"abcdefghijklmnopqrstuvwxy!");
    let error = fetch_from(&Hub::serve(CONTENT, 0, true).url, &MODEL, cache.path())
        .unwrap_err()
        .to_string();
    assert!(error.contains("alphabet is damaged"), "{error}");
    assert_eq!(fetched(&Hub::serve(CONTENT, 99, true), cache.path()), CONTENT);
}

#[test]
fn several_fetchers_at_once_download_once() {
    let (hub, cache) = (Hub::serve(CONTENT, 99, true), tempfile::tempdir().unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(fetched(&hub, cache.path()), CONTENT));
        }
    });
    assert_eq!(hub.asked(), [0]);
}
