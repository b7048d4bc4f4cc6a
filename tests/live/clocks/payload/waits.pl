# Waits for an hour in each of Perl's ways, and prints how long each took on each clock.
use Time::HiRes ();
$| = 1;
sub attempt {
    my ($name, $wait) = @_;
    my ($whole, $fine) = (time, Time::HiRes::time);
    $wait->();
    print join(" ", $name, time - $whole, Time::HiRes::time - $fine), "\n";
}
attempt "sleep", sub { sleep 3600 };
attempt "hires", sub { Time::HiRes::sleep 3600 };
attempt "select", sub { select undef, undef, undef, 3600 };
attempt "alarm", sub { eval { local $SIG{ALRM} = sub { die }; alarm 3600; sleep } };
attempt "alarm-through-exec", sub { system $^X, "-e", "alarm 3600; exec 'sleep', '9h'" };
attempt "backticks", sub { `sleep 1h` };
print "done\n";
