import { selector } from '../../promql/selector';
import { about, anyOf, asWritten, type Recipe } from './clues';

const SPACE =
  /^(node_filesystem_(avail|free|size|files)|kubelet_volume_stats_(available|used|capacity|inodes)|windows_logical_disk_(free|size))/;

export const disk: Recipe<'disk'> = {
  kind: 'disk',
  reads: ({ metric }) => SPACE.test(metric),
  hint: /(disk|filesystem|volume).*(full|fill|space|usage|out)/i,
  pointers: /^(instance|node|persistentvolumeclaim)$/,
  // The stock rules extrapolate from six hours, so the change of rate may be that old.
  lookBack: 12 * 3600,
  queries(clues) {
    const { labels, read } = clues;
    if (labels.persistentvolumeclaim || read?.metric.startsWith('kubelet_')) {
      const claim = about(clues, 'namespace', 'persistentvolumeclaim');
      const stats = (name: string): string => selector(`kubelet_volume_stats_${name}`, [...claim, ...asWritten(clues)]);
      return {
        free: stats('available_bytes'),
        size: stats('capacity_bytes'),
        freeInodes: stats('inodes_free'),
        inodes: stats('inodes'),
        users: selector('kube_pod_spec_volumes_persistentvolumeclaims_info', claim),
      };
    }
    const volume = [...about(clues, 'instance', 'node', 'mountpoint', 'device', 'volume'), ...asWritten(clues)];
    return {
      free: anyOf(
        ['node_filesystem_avail_bytes', 'node_filesystem_free_bytes', 'windows_logical_disk_free_bytes'],
        volume,
      ),
      size: anyOf(['node_filesystem_size_bytes', 'windows_logical_disk_size_bytes'], volume),
      freeInodes: selector('node_filesystem_files_free', volume),
      inodes: selector('node_filesystem_files', volume),
    };
  },
};
