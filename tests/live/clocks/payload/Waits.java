// Waits for ten minutes in each of Java's ways, and prints how long each took on each clock.
import java.nio.channels.Selector;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class Waits {
  interface Wait { void run() throws Exception; }

  static void attempt(String name, Wait wait) throws Exception {
    long millis = System.currentTimeMillis(), nanos = System.nanoTime();
    wait.run();
    System.out.println(name + " " + (System.currentTimeMillis() - millis) / 1e3 + " " + (System.nanoTime() - nanos) / 1e9);
  }

  public static void main(String[] arguments) throws Exception {
    Object lock = new Object();
    attempt("sleep", () -> Thread.sleep(600_000));
    attempt("wait", () -> { synchronized (lock) { lock.wait(600_000); } });
    attempt("latch", () -> new CountDownLatch(1).await(10, TimeUnit.MINUTES));
    attempt("selector", () -> Selector.open().select(600_000));
    attempt("process", () -> new ProcessBuilder("sleep", "10m").start().waitFor());
    System.out.println("done");
  }
}
