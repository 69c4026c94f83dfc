// Small catalogues, made from listings in the tools' own forms.
import { withComponentFiles } from '../../../src/settings/mca/catalogue.ts';
import { readListings } from '../../../src/settings/mca/listing.ts';

function declare(name: string, type: string, value: string, ...more: string[]) {
  const [owner, component = 'base'] = name.split('_');
  return [`value:${value}`, 'status:read-only', ...more, `type:${type}`].map(
    (field) => `mca:${owner}:${component}:param:${name}:${field}`,
  );
}

function choices(...pairs: string[]) {
  return pairs.map((pair) => `enumerator:value:${pair}`);
}

function framework(name: string, components: string) {
  return [
    ...components.split(' ').map((component) => `mca:${name}:${component}:version:"mca:2.1.0"`),
    ...declare(name, 'string', ''),
    ...declare(
      `${name}_base_verbose`,
      'int',
      'error',
      ...choices('-1:none', '0:error', '10:component'),
    ),
  ];
}

const COMMON = [
  ...framework('coll', 'basic han libnbc self tuned'),
  ...declare('coll_basic_priority', 'int', '10'),
  ...declare('coll_tuned_priority', 'int', '30'),
  ...declare('coll_han_allreduce_dynamic_global_communicator_module', 'int', '6'),
  ...declare('coll_han_bcast_dynamic_global_communicator_module', 'int', '6'),
  ...declare('coll_han_reproducible', 'bool', 'false'),
  ...declare('btl_tcp_eager_limit', 'size_t', '65536'),
  ...declare('btl_tcp_links', 'unsigned_int', '1'),
];

export const VERSION_4 = readListings({
  version: '4.1.4',
  parsable: [
    ...COMMON,
    ...framework('btl', 'self tcp vader'),
    ...declare('coll_han_priority', 'int', '0'),
    ...declare('coll_han_allreduce_up_module', 'int', '0'),
  ].join('\n'),
  prose: '',
  runtime: '',
});

export const VERSION_5 = withComponentFiles(
  readListings({
    version: '5.0.10',
    parsable: [
      ...COMMON,
      ...framework('btl', 'self sm tcp'),
      ...declare('btl_sm_eager_limit', 'size_t', '4096'),
      ...declare('btl_vader_eager_limit', 'size_t', '4096', 'synonym_of:name:btl_sm_eager_limit'),
      ...declare('coll_han_priority', 'int', '35'),
      ...declare('coll_han_allreduce_up_module', 'string', 'self'),
    ].join('\n'),
    prose: '',
    runtime: `
       MCA plm: ssh (MCA v2.1.0, API v2.0.0, Component v3.0.8)
      MCA prte: "prte_keep_fqdn_hostnames" (current value: "0", data
                source: default, type: bool)
       MCA plm: "plm" (current value: "", data source: default,
                type: string)
       MCA plm: "plm_base_verbose" (current value: "0", data
                source: default, type: int)
       MCA plm: "plm_ssh_agent" (current value: "ssh : rsh", data
                source: default, type: string, synonyms:
                pls_ssh_agent, prte_ssh_agent)
                The command used to launch executables on remote
                nodes (typically "ssh")`,
  }),
  ['mca_btl_smcuda.so', 'libompi_dbg_msgq.so'],
);
