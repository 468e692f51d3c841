import { readName } from '../../catalog.js'

export async function getStaticPaths() {
  await readName('list')
  return { paths: ['1', '2', 'Malmö', 'absent', 'brief', 'plain'].map((id) => ({ params: { id } })), fallback: true }
}

export async function getStaticProps({ params: { id } }) {
  const name = id === 'plain' ? (process.env.ONLY_IN_BUILD ?? 'lost') : await readName(id)
  return name === 'gone' ? { notFound: true, revalidate: 3600 } : { props: { id, name }, revalidate: 3600 }
}

export default ({ name = 'loading' }) => <h1>{name}</h1>
