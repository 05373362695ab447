"""Logs of servers and jobs. $ is the stamp that opens a line."""

from training.synthetic.paper.kind import parse

NOTATION = """
user | user | username, user, login | user, acct | the account that signed in
client | ip | client ip, source ip, remote address, ~ip address | src, remote_addr | the address
    the request came from
upstream | ip | destination ip, upstream address | dst, upstream | the address that was
    connected to
port | %1024-65000 | port, destination port | dport | the port that was connected to
host | host | hostname, server, host | node, host | the name of the machine
service | =auth-api/billing-worker/nginx/postgres/mailer/search-indexer/cron | service, process
    name, application | svc, app | the program that was running
pid | %100-32000 | pid, process id | pid | the number of the process
status | =200/201/301/403/404/429/500/502/503 | status code, http status, response code |
    status, http_code | the HTTP status returned
method | =GET/POST/PUT/DELETE/PATCH | http method, verb | method | the HTTP method of the
    request
latency | %3-4000 ms | latency, response time | took, elapsed | the time the request took
trace | #********-****;req_********** | request id, trace id, correlation id | rid, trace | the
    identifier of the request
fault | =NullPointerException/KeyError/TimeoutError/OutOfMemoryError/IOException | exception,
    error type | exc | the exception that was raised
path | path | file path, source file | file | the file in which the error arose
line | %5-900 | line number | lineno | the line at which the error arose
commit | #******* | commit, revision, git hash | rev, sha | the commit that was deployed
failed | *=test_login/test_export/test_retry/test_cache_miss/test_upload/test_totals/test_locale
    | failed tests, failing checks | failures | the tests that failed
retries | %2-9 | retry count, attempts | tries | the number of attempts made
exit | =1/2/127/137/143 | exit code, return code | rc | the code the process ended with
^ host upstream
> $ INFO [accepted password for/session opened for] {user} from {client}
> $ INFO {method} request {trace} -> {status} in {latency}
> $ ERROR {fault} at {path}:{line}
> $ INFO started {service} (pid {pid}) on {host}
> $ WARN connect to {upstream}:{port} refused[/, gave up after {retries} attempts]
> $ INFO deployed {commit}, replacing the last build
> $ ERROR FAILED {failed}; passed test_ping
> $ WARN child exited with {exit}
= DEBUG heartbeat ok | INFO reloading configuration | DEBUG cache warmed, 512 entries | INFO
    waiting for user input | DEBUG queue depth 0 | INFO log rotated
"""

LOGS = [
    parse("log", 0.8, NOTATION.replace("$", stamp))
    for stamp in (
        "2024-03-1{@##} 09:{@%10-59}:{@%10-59}",
        "Oct 14 22:{@%10-59}:07",
        "17{@#########}",
    )
]
