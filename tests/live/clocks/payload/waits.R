# Waits for an hour in each of R's ways, and prints how long each took on each clock.
attempt <- function(name, wait) {
  start <- Sys.time()
  elapsed <- system.time(wait)[["elapsed"]]
  cat(name, as.numeric(Sys.time() - start, units = "secs"), elapsed, "\n")
}
attempt("sleep", Sys.sleep(3600))
attempt("system", system2("sleep", "1h"))
attempt("system-timeout", suppressWarnings(system2("sleep", "9h", timeout = 3600)))
cat("done\n")
