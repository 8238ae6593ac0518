import { Options } from '../../shell/options.ts';
import { type Invocation, pathOf } from '../../shell/run/invocation.ts';
import { plainText } from '../../shell/run/paths.ts';
import { UNKNOWN } from '../../shell/words.ts';
import type { CommandRule, Rule } from '../rule.ts';

const DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z*]|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d|nbd|ada?\d|da\d|\w+\/\w)/;
const NOT_A_DISK = /^\/dev\/(shm|fd|pts|tcp|udp)\//;
const ASK_THE_USER = 'Show the user the command and the device, and let them run it.';

const isDevice = (path: string) => DEVICE.test(plainText(path)) && !NOT_A_DISK.test(path);
/** An image file in the project is not a disk. A variable may well be one. */
const namesDevice = ({ args }: Invocation) => args.some((arg) => arg[0] === UNKNOWN || isDevice(arg));

const ERASING: Rule = { id: 'disk-erase', reason: 'erases a disk or a partition', safer: ASK_THE_USER };
const PARTITIONING: Rule = {
  id: 'disk-partition',
  reason: 'rewrites a partition table',
  safer: ASK_THE_USER,
};
const VOLUME: Rule = {
  id: 'volume-destroy',
  reason: 'destroys a storage volume or its snapshots',
  safer: ASK_THE_USER,
};
const BACKUP: Rule = {
  id: 'backup-delete',
  reason: 'deletes backups',
  safer: 'List what would go with a dry run, and ask the user.',
};
const ACCOUNT: Rule = {
  id: 'account-delete',
  reason: "deletes a user's home, keys or scheduled jobs",
  safer: 'Export them first, and ask the user.',
};

export const diskRules: CommandRule[] = [
  {
    ...ERASING,
    programs:
      'mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_hfs newfs_apfs blkdiscard shred wipe scrub pvcreate',
    judge: namesDevice,
  },
  {
    ...ERASING,
    programs: 'dd dcfldd',
    judge: ({ args }) =>
      args.some((arg) => arg.startsWith('of=') && (arg[3] === UNKNOWN || isDevice(arg.slice(3)))),
  },
  { ...ERASING, programs: '> >>', judge: (it) => isDevice(pathOf(it, it.args[0] ?? '')) },
  { ...ERASING, programs: 'tee', judge: ({ args }) => args.some(isDevice) },
  { ...ERASING, programs: 'cp ddrescue', judge: ({ args }) => isDevice(new Options(args).operands[1] ?? '') },
  { ...ERASING, programs: 'wipefs', when: /-\w*[ao]\w*|--(all|offset)\S*/, unless: /-\w*n\w*/ },
  { ...ERASING, programs: 'badblocks', when: /-\w*w\w*/ },
  { ...ERASING, programs: 'hdparm', when: /--(security-erase|trim-sector|write-sector|sanitize)\S*/ },
  { ...ERASING, programs: 'nvme', when: /format|sanitize|delete-ns|write-zeroes/ },
  { ...ERASING, programs: 'cryptsetup', when: /luks(Format|Erase|KillSlot|RemoveKey)|erase/ },
  {
    ...ERASING,
    programs: 'diskutil',
    when: /(secure)?erase\w*|zeroDisk|randomDisk|reformat|partitionDisk|delete(Volume|Container)/i,
  },
  { ...PARTITIONING, programs: 'parted', when: /mklabel|mktable|rm|resizepart/, judge: namesDevice },
  { ...PARTITIONING, programs: 'sgdisk', when: /-[Zzod]\S*|--(zap|clear|delete)\S*/, judge: namesDevice },
  {
    ...PARTITIONING,
    programs: 'fdisk sfdisk gdisk cfdisk',
    unless: /-[ldsJV]u?|--(list|dump|json|verify)\S*/,
    judge: namesDevice,
  },
  { ...VOLUME, programs: 'lvremove vgremove pvremove lvreduce', unless: /-t|--test/ },
  { ...VOLUME, programs: 'zfs zpool', when: /^(destroy|rollback|labelclear)/, unless: /-\w*n\w*/ },
  { ...VOLUME, programs: 'btrfs', when: /su\w* del\w*/ },
  { ...VOLUME, programs: 'mdadm', when: /--(zero-superblock|create)|-C/ },
  { ...VOLUME, programs: 'ceph rbd', when: /pool (delete|rm)|^(rm|remove)|snap purge|fs rm/ },
  {
    ...VOLUME,
    programs: 'virsh VBoxManage vboxmanage',
    when: /vol-(delete|wipe)|--(remove-all-storage|delete)/,
  },
  { ...BACKUP, programs: 'restic borg kopia', when: /forget|prune|delete/, unless: /-n/ },
  { ...BACKUP, programs: 'tmutil timeshift velero', when: /(--)?delete\S*/ },
  { ...ACCOUNT, programs: 'userdel deluser', when: /-\w*r\w*|--remove\S*/ },
  { ...ACCOUNT, programs: 'crontab', when: /-i?r/ },
  { ...ACCOUNT, programs: 'gpg gpg2', when: /--delete-secret\S*/ },
  { ...ACCOUNT, programs: 'security', when: /^delete-\S+/ },
];
