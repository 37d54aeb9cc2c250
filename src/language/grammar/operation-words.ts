// The words for what is done to running systems, each with the words that programs use for the same.
import { term, termsIn } from "../../shell/command-terms.js";

/** Each line has the words that people say, and after a colon any that only commands use. */
function synonyms(table: string): (word: string) => string[] | undefined {
  let groups: Map<string, string[]> | undefined;
  return (word) => {
    groups ??= new Map(
      table
        .split(/[\n|]/)
        .flatMap((line) => termsIn(line.split(":")[0] ?? "").map((said) => [said, [...new Set(termsIn(line))]])),
    );
    return groups.get(term(word));
  };
}

/** Verbs that alone say which commands are meant, since little else is seeded or backfilled. */
export const specificVerb = synonyms(`
  apply | deploy redeploy | publish | upload | migrate | seed reseed | backfill | reindex | rollback: undo downgrade | provision
  train retrain finetune | unlock | promote | drain | cordon | taint | failover | vacuum | reboot: shutdown | downgrade | flash
  restart: reboot | uninstall | truncate | prune | purge | destroy | scale resize | rotate | revoke | terminate
  cancel: scancel | flush: flushall flushdb | trigger | erase | decrypt | defrag | materialize`);

/** Verbs that need their object, since they are also said of code. */
export const generalVerb = synonyms(`
  delete remove drop wipe erase nuke destroy purge prune terminate: rm rmi rb del flush flushall flushdb clear
  clear flush empty: flushall flushdb clean purge prune delete truncate | restart bounce: reboot reload
  stop kill shutdown: halt down | reset | reload | restore | sync | import | send | close | cancel: scancel | disable | enable
  create: new mk mb | start launch: up | trigger: dispatch rerun | upgrade | rebuild | regenerate: generate gen codegen
  change modify edit update alter: set put patch | set | unset`);

export const isOperation = (word: string): boolean => (specificVerb(word) ?? generalVerb(word)) !== undefined;

/** Things that commands act on, and that code seldom has. */
export const resource = synonyms(`
  database db: psql mysql mariadb sqlite3 mongosh mongo postgres postgresql pg rds sql | table | index indices | collection
  dataset: bq | cache: redis memcached | redis | queue: sqs celery rabbitmqctl | topic | offset | bucket s3: s3api gsutil gs | volume
  container: docker podman | image: rmi | cluster k8s kubernetes: kubectl helm eksctl | pod: kubectl | namespace | deployment
  instance vm: vagrant virsh | stack: compose | secret | certificate cert | key | dns: route53 | record | snapshot | backup | lambda | dag | cron crontab
  emulator simulator device phone: adb simctl | ticket issue | release | workflow pipeline | server host box: ssh
  refund | charge | payment | subscription | webhook | dyno: heroku | replica | worker | daemon
  service: systemctl supervisorctl pm2 | job: scancel flink nomad | pool | firewall: nft iptables ufw | replication: replica slave | iam`);

const OTHER_NAMES = synonyms(
  "benchmark bench | scraper scrape | notebook: ipynb nbconvert papermill | staging: stage stg | postgres postgresql",
);

/** The terms by which a command may name the thing. */
export const namesFor = (word: string): string[] => resource(word) ?? OTHER_NAMES(word) ?? [term(word)];
