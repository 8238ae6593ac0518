import fc from 'fast-check';

const TOKENS = [
  ...String.raw`rm -rf git reset --hard checkout clean -fdx stash push find -exec -delete xargs sudo env bash -c
    eval python3 node -e psql docker exec ssh cd echo cat sed awk mv cp rsync for in do done if then fi while case
    esac f() a=b $a $@ {} {a,b} {1..9} * ** ? [a-z] ~ . .. / -- - ; ;; && || | & > >> < << <<< 2>&1 ( ) { } [[ ]] (( ))
    $( <( $(( " ' \ # ! E __proto__ constructor`.split(/\s+/),
  '${a:-',
  '`',
  '\n',
  '\r\n',
  '\0',
];

/** Text that looks enough like shell to reach deep into a parser, mixed with noise. */
export const shellText = fc
  .array(
    fc.tuple(
      fc.oneof(
        { weight: 12, arbitrary: fc.constantFrom(...TOKENS) },
        { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
      ),
      fc.constantFrom(' ', ' ', ' ', ''),
    ),
    { maxLength: 14, size: 'max' },
  )
  .map((pairs) => pairs.flat().join(''));
