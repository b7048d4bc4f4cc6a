// Waits for an hour in each of Rust's ways, and prints how long each took on each clock.
use std::io::Read;
use std::sync::{mpsc, Condvar, Mutex};
use std::time::{Duration, Instant, SystemTime};

const HOUR: Duration = Duration::from_secs(3600);

fn attempt<T>(name: &str, wait: impl FnOnce() -> T) {
    let (instant, system) = (Instant::now(), SystemTime::now());
    wait();
    println!("{name} {} {}", instant.elapsed().as_secs(), system.elapsed().unwrap().as_secs());
}

fn main() {
    let (lock, (_sender, receiver)) = (Mutex::new(()), mpsc::channel::<()>());
    let (mut ours, _theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    ours.set_read_timeout(Some(HOUR)).unwrap();
    attempt("sleep", || std::thread::sleep(HOUR));
    attempt("park", || std::thread::park_timeout(HOUR));
    attempt("condvar", || Condvar::new().wait_timeout(lock.lock().unwrap(), HOUR).is_ok());
    attempt("channel", || receiver.recv_timeout(HOUR));
    attempt("socket", || ours.read(&mut [0]));
    attempt("process", || std::process::Command::new("/bin/sleep").arg("1h").env_clear().status());
    println!("done");
}
